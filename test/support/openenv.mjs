import { ensurePython } from "./python.mjs";

/** OpenEnv's clients and its server, with the parts that make uvicorn fast. */
export const openEnvPython = () => ensurePython("openenv", ["openenv==0.10.0", "uvicorn[standard]==0.58.0"]);
