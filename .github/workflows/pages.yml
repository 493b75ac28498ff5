# In the repository's settings, set Pages to deploy from GitHub Actions.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: rustup update stable
      - uses: actions/cache@v5
        with:
          path: target/tools
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'crate/xtask/src/setup/**') }}
      - name: Build the site, and test it
        run: cargo xtask test
      - uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
