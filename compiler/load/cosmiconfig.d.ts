/** cosmiconfig ships this class without its types. */
declare module "cosmiconfig/dist/ExplorerSync.js" {
  import type { OptionsSync, PublicExplorerSync } from "cosmiconfig";

  export const ExplorerSync: new (options: Partial<OptionsSync> & { moduleName: string }) => PublicExplorerSync;
}
