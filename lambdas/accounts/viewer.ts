/** A client's tenant, or `undefined` for an operator, who sees every tenant. */
export type Viewer = string | undefined;

export function isVisible(viewer: Viewer, tenant: string | undefined): boolean {
  return viewer === undefined || viewer === tenant;
}
