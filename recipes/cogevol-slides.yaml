# From the paper: 8 prompts by 8 samples, the KL, the learning rate, 250 steps and the jitter. The rest is our choice.
# Start from cogevol-sft with --set model=checkpoint:DIR, and add the paper's judge with --set judge.model=MODEL.
format: 1
summary: "CogEvol: GRPO on slides"
model: Qwen/Qwen3-4B-Instruct-2507
maxTokens: 8192
jobs: 32
gradientCheckpointing: true
heldOut: { count: 50, every: 50 }
stages:
  - name: slides
    type: grpo
    tasks: [{ env: courseware/slide, level: all }]
    steps: 250
    groups: 8
    samples: 8
    kl: 1.0e-3
    learningRate: 1.0e-6
    jitter: 0.03
