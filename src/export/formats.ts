export const TASK_FORMATS = ["trl", "verl", "slime", "skyrl"] as const;
export const RUN_FORMATS = ["sft", "dpo", "csv", "atif"] as const;
export const FORMATS = [...TASK_FORMATS, "harbor", ...RUN_FORMATS] as const;

export type TaskFormat = (typeof TASK_FORMATS)[number];
export type RunFormat = (typeof RUN_FORMATS)[number];
