# From the paper: SFT on verified successes, and no RL. All else is our choice. To learn from a strong model's run:
#   --set stages.sft.data=RUN --set stages.sft.players=null
format: 1
summary: "SkillGym: SFT on rollouts that earned the full reward"
model: Qwen/Qwen3-4B-Instruct-2507
maxTokens: 4096
gradientCheckpointing: true
tasks: [{ env: mechanism/train, level: all }]
stages:
  - type: sft
    players: { honest: 1 }
    count: 8000
    minReward: 1
    warmup: 20
    decay: linear
