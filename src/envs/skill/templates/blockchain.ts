import { template } from "./template.ts";

export const blockchain = {
  defi: template({
    keywords:
      "defi liquidity amm swap dex uniswap aave yield staking lending collateral liquidation slippage vault tvl stablecoin perpetual crypto token-price",
    blueprint:
      "Replay the events of a lending pool, accrue interest and find the positions that can be liquidated. The skill decides the rounding direction of each step, when a price is stale, and how much debt one liquidation may close.",
    inputs: {
      "pool.json": "Assets, decimals, rate curves and thresholds",
      "events.csv": "Deposits, loans, repayments and price updates, by block",
    },
    deliver: {
      "out/positions.csv": ["account, collateral, debt, health", "table", "Every account, exact in base units"],
      "out/liquidations.json": [
        "Debt repaid and collateral seized, by account",
        "json",
        "Only unsafe accounts, with exact amounts",
      ],
    },
    constraints: [
      "Amounts are integers too large for a float; assets differ in decimals.",
      "Refuse a result that uses the last price throughout, or liquidates everyone.",
    ],
  }),
  "smart-contracts": template({
    keywords:
      "solidity smart-contract evm erc20 erc721 erc foundry hardhat reentrancy openzeppelin gas vyper solana cairo cosmos substrate algorand nft on-chain",
    blueprint:
      "Review a token contract and its planned upgrade, show each flaw with a sequence of calls, and mend it. The skill decides the storage packing rules, the order of effects and outside calls, and each flaw's severity.",
    inputs: {
      "contract.py": "A model of the contract, open to re-entry and missing a role check",
      "chain.py": "A small ledger that runs calls and rolls back failures",
      "storage.json": "State variables before and after the upgrade",
    },
    deliver: {
      "contract.py": [
        "The mended contract",
        "command",
        "Hidden call sequences keep the supply constant; honest transfers work",
      ],
      "out/findings.json": [
        "function, class, severity, and slots that collide",
        "json",
        "The planted flaws and no others",
      ],
    },
    constraints: [
      "There is no compiler or node: the ledger model is the whole runtime.",
      "Refuse a contract that reverts on every call, and a report that flags every function.",
    ],
  }),
  "web3-tools": template({
    keywords:
      "web3 blockchain wallet ethereum bitcoin ethers viem wagmi dapp abi etherscan metamask ens ipfs mempool onchain block-explorer crypto",
    blueprint:
      "Decode raw event logs and build wallet balances across a chain reorganisation. The skill decides how deep a block must be to count, how topics are decoded, and how mints and burns are booked.",
    inputs: {
      "blocks.jsonl": "Headers with parent hashes, including an abandoned fork",
      "logs.jsonl": "Hex topics and data, some delivered twice",
      "abi.json": "Event signatures with their hashes",
    },
    deliver: {
      "out/balances.csv": ["address, token, balance", "table", "Exact balances on the final chain"],
      "index.py": ["The indexer", "command", "Right balances for a hidden chain with another fork"],
    },
    constraints: [
      "Supply hashes ready-made, since the standard library has no Keccak; use no real keys.",
      "Refuse totals that count orphaned or repeated logs.",
    ],
  }),
};
