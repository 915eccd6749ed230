theme: security
languages: [en, zh]
entities: Client applications behind a gateway.
time: Days and hours.
events: A burst of requests, a refill of tokens, a run of failed sign-ins, a review that forgives strikes, and a rotation of the client's key.
variables: Each client's tokens, strikes, requests on its present key, and requests served in all.
constraints: >
  A request takes a token. A refill tops up to 100 at most, and the rest is lost. A client with 5 strikes or more is
  served nothing. A key serves 200 requests at most. It can be rotated only after 50, which resets that count. Strikes
  stay from 0 to 9.
validity: Load-test plans, tabletop exercises and replays in staging do not count.
noise: Scanner gossip and questions about limits.
difficulty: From 3 clients to 9.
questions: All four variables.
answers: By replaying the log.
