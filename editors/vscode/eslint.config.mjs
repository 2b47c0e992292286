import typescript from "typescript-eslint";

export default [
    ...typescript.configs.strictTypeChecked,
    { languageOptions: { parserOptions: { projectService: true } } },
    // The scripts of `kiln report` share one scope.
    { files: ["*.js"], languageOptions: { sourceType: "script" } },
];
