# From the paper: one epoch on slides and pages together. The rest is our choice.
# Its data is private, so our reference stands in. To learn what "course dataset" wrote, add
#   --set stages.sft.data=DIR/sft.jsonl --set stages.sft.players=null
format: 1
summary: "CogEvol: mixed SFT alone"
model: Qwen/Qwen3-4B-Instruct-2507
maxTokens: 16384
jobs: 32
gradientCheckpointing: true
heldOut: { count: 50, every: 50 }
stages:
  - type: sft
    tasks: [{ env: courseware, level: all }]
    players: { reference: 1 }
    count: 2000
    epochs: 1
