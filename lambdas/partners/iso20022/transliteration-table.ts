// 435 KB, which a function's bundle keeps in a file of its own: see BundledFunction.
export { default as anyAscii } from 'any-ascii';
