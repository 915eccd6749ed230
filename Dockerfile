FROM node:22-bookworm-slim AS build
WORKDIR /opt/gymsmith
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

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
