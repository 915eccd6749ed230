# From the paper: the stages, one epoch, 8 prompts by 8 samples, the KL, the RL learning rate, 250 steps and the jitter.
# The model and the other settings are our choice.
# Its SFT data is private, so our reference stands in. To learn what "course dataset" wrote, add
#   --set stages.sft.data=DIR/sft.jsonl --set stages.sft.players=null
format: 1
summary: "CogEvol: mixed SFT, then GRPO on slides, then on pages"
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
  - &rl
    name: slides
    type: grpo
    tasks: [{ env: courseware/slide, level: all }]
    steps: 250
    groups: 8
    samples: 8
    kl: 1.0e-3
    learningRate: 1.0e-6
    jitter: 0.03
  - <<: *rl
    name: pages
    tasks: [{ env: courseware/page, level: all }]
    jitter: 0
