theme: support
languages: [en, zh]
entities: Technicians at a repair desk.
time: Days and hours.
events: Devices are handed to a technician, repaired, collected by their owners, or passed to a colleague. Spare parts are issued.
variables: For each technician the devices waiting, the devices ready for collection, the spare parts in hand, and the repairs done.
constraints: >
  A bench holds a limited number of devices, waiting and ready together. Each repair uses two spare parts. Only waiting
  devices can be passed on, and only to a colleague who has fewer waiting. There is a cap on spare parts.
validity: Training exercises, test tickets and withdrawn drafts do not count.
noise: Customers asking about prices, and remarks on tools.
difficulty: From 3 technicians to 9.
questions: All four variables.
answers: By replaying the log.
