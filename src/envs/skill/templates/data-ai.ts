import { template } from "./template.ts";

export const dataAi = {
  "data-analysis": template({
    keywords:
      "data-analysis analytics statistics statistical dashboard visualization chart plot pandas polars matplotlib seaborn plotly kpi exploratory eda cohort hypothesis-test tableau power-bi csv dataframe storytelling",
    blueprint:
      "Analyse an experiment from raw events and say whether to ship. The skill decides who is excluded, the unit of analysis, the strata and the rule for the decision.",
    inputs: {
      "assignments.csv": "Users, arms and segments; some users are in both arms",
      "events.csv": "Conversions, with bots and repeats",
    },
    deliver: {
      "out/segments.csv": ["segment, arm, users, rate", "table", "Counts and rates after the exclusions"],
      "out/result.json": [
        "Effect, interval and decision",
        "json",
        "The figures within a stated tolerance, and the decision",
      ],
    },
    constraints: [
      "Make the pooled effect differ in sign from the stratified one.",
      "Refuse a right decision with wrong figures, and rates counted by event.",
    ],
  }),
  "data-engineering": template({
    keywords:
      "etl elt data-pipeline airflow dbt spark kafka warehouse lakehouse ingestion parquet snowflake bigquery databricks dag data-quality lineage streaming dask data-engineering",
    blueprint:
      "Write an incremental load that keeps the history of a dimension. The skill decides the order of changes, the treatment of late and deleted rows, and which rows are quarantined.",
    inputs: {
      "changes.jsonl": "Batches of changes, with a renamed column and late rows",
      "dimension.csv": "The history so far",
    },
    deliver: {
      "load.py": ["The loader", "command", "Right history for hidden batches; a second run changes nothing"],
      "out/rejects.csv": ["row, reason", "table", "Exactly the rows that break the data contract"],
    },
    constraints: [
      "Include a key that is deleted and comes back.",
      "Refuse a snapshot with no history, and bad rows dropped without a record.",
    ],
  }),
  "llm-ai": template({
    keywords:
      "llm prompt rag embedding langchain langgraph openai anthropic claude gpt gemini agentic ai-agent mcp retrieval vector-search semantic-search context-window chatbot tool-calling eval multi-agent language-model skill-creator",
    blueprint:
      "Build the context of a retrieval system within a budget and score its recorded answers. The skill decides how rankings are fused, how overlapping chunks are merged, and when a citation counts.",
    inputs: {
      "chunks.jsonl": "Passages with sources and token counts",
      "runs.jsonl": "Queries, two rankings each, recorded answers and relevance labels",
    },
    deliver: {
      "pack.py": ["Chooses the chunks for a query", "command", "The right chunks in order for hidden queries"],
      "out/scores.json": [
        "Recall and citation precision, by query",
        "json",
        "Every figure, with unanswerable queries kept apart",
      ],
    },
    constraints: [
      "No model is called: replies and token counts are inputs.",
      "Refuse a packer that reads the labels or goes over the budget.",
    ],
  }),
  "machine-learning": template({
    keywords:
      "machine-learning ml mlops deep-learning neural pytorch tensorflow scikit-learn sklearn training fine-tuning finetuning sft lora quantization hyperparameter classifier classification transformer huggingface reinforcement-learning computer-vision inference forecasting shap gpu",
    blueprint:
      "Mend an evaluation that leaks, retrain a small model and choose its threshold. The skill decides how folds respect groups and time, which features are known at prediction, and the cost of each error.",
    inputs: {
      "train.csv": "Repeated subjects, rare positives and a feature recorded after the outcome",
      "model.py": "A plain Python model whose scaler is fitted on all rows",
    },
    deliver: {
      "model.py": ["The mended pipeline", "command", "Its predictions on hidden rows stay under a stated cost"],
      "out/evaluation.json": [
        "Folds, dropped features and threshold",
        "json",
        "The prescribed folds, the leak and the threshold",
      ],
    },
    constraints: [
      "Training is deterministic and takes seconds; hidden rows come without labels.",
      "Refuse a constant prediction, and a score that is reported but not reproduced.",
    ],
  }),
};
