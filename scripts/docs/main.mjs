// Writes the pages of the manual that are made from the code, into docs/ or the folder that is given.
import { writeFileSync } from "node:fs";
import { commandsPage } from "./commands.mjs";
import { environmentsPage } from "./environments.mjs";

const [folder = "docs"] = process.argv.slice(2);
writeFileSync(`${folder}/commands.md`, commandsPage());
writeFileSync(`${folder}/environments.md`, await environmentsPage());
