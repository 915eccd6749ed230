- name: gymsmith
  _target_: gymsmith.verl.AgentLoop
