/** The start of a path, up to the folder that says that it is no product code. */
export const EXAMPLE_FOLDER =
  /^(?:.*?\/)??(?:_?(?:code[_-]?)?(?:examples?|samples?)|demos?|cookbooks?|tutorials?|docs?|docs_src|snippets|notebooks|benchmarks?)\//i;
