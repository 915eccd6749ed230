# From the paper: the even mix, 8 prompts by 8 samples, the KL, the learning rate and 250 steps. The rest is our choice.
# Start from cogevol-sft with --set model=checkpoint:DIR, and add the paper's judge with --set judge.model=MODEL.
format: 1
summary: "CogEvol: one round of GRPO, with slides and pages half and half in each batch"
model: Qwen/Qwen3-4B-Instruct-2507
maxTokens: 16384
jobs: 32
gradientCheckpointing: true
heldOut: { count: 50, every: 50 }
stages:
  - name: mixed
    type: grpo
    tasks:
      - { env: courseware/slide, level: all, weight: 1 }
      - { env: courseware/page, level: all, weight: 1 }
    steps: 250
    groups: 8
    samples: 8
    kl: 1.0e-3
    learningRate: 1.0e-6
