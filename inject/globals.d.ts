// Filled in by build.mjs.
declare const STYLES: string;
declare const BUILD: string;
