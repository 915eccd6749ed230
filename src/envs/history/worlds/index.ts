import { tickets } from "./tickets.ts";
import { warehouse } from "./warehouse.ts";

export const WORLDS = [warehouse, tickets];
