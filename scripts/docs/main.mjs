// Writes the pages of the manual that are made from the code.
import { writeFileSync } from "node:fs";
import { commandsPage } from "./commands.mjs";
import { environmentsPage } from "./environments.mjs";

writeFileSync("docs/commands.md", commandsPage());
writeFileSync("docs/environments.md", await environmentsPage());
