FROM node:22-bookworm-slim AS build
WORKDIR /opt/gymsmith
COPY package.json package-lock.json tsconfig.json ./
RUN npm ci
COPY scripts scripts
COPY src src
COPY recipes recipes
COPY starters starters
COPY learner/gymsmith_learner learner/gymsmith_learner
RUN npm run build && npm prune --omit=dev

FROM node:22-bookworm-slim
# Courseware needs PACKAGES="chromium-headless-shell fonts-liberation fonts-wqy-microhei".
ARG PACKAGES=""
RUN if [ -n "$PACKAGES" ]; then \
      apt-get update && apt-get install --yes --no-install-recommends $PACKAGES && rm -rf /var/lib/apt/lists/*; \
    fi
COPY --from=build /opt/gymsmith /opt/gymsmith
USER node
WORKDIR /data
ENTRYPOINT ["node", "/opt/gymsmith/dist/cli/main.js"]
