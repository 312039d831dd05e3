// Puts a mutant's text in place of the files that it changes as Jest loads them. The tree stays as it is, so
// mutants can run side by side and share the compiled form of every other file.
import swc from '@swc/jest';

const mutated = JSON.parse(process.env.COUNTERPOST_MUTATED_SOURCES ?? '{}');

export default {
  createTransformer(options) {
    const { process, getCacheKey } = swc.createTransformer(options);
    const withMutant = (step) => (source, path, settings) => step(mutated[path] ?? source, path, settings);
    return { process: withMutant(process), getCacheKey: withMutant(getCacheKey) };
  },
};
