# Copy this to .github/workflows/nightly.yml, and give the "test" job the label of your Macs.
# Install Deskhand as its README says, and commit the .tgz file with package.json and package-lock.json.
# Each Mac needs one runner of version 2.327.1 or later, in a logged-in session, and any model servers running.
name: Nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

concurrency: nightly
permissions:
  contents: read

jobs:
  # Every shard must go by the same times, so they are fetched once.
  times:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - name: Check that every runner can install Deskhand
        run: |
          grep -Eq '"deskhand": "(git\+file:|file:(/|\.\./))' package.json || exit 0
          echo '::error file=package.json::Deskhand comes from a folder that the runners do not have. Install it from a .tgz file in this repository.'
          exit 1
      - uses: actions/cache/restore@v5
        with: { path: deskhand-results/times.json, key: 'times-${{ github.run_id }}', restore-keys: times- }
      - run: |
          mkdir -p deskhand-results
          [ -e deskhand-results/times.json ] || echo '{ "version": 1, "tests": [] }' > deskhand-results/times.json
      - uses: actions/upload-artifact@v7
        with: { name: times, path: deskhand-results/times.json, overwrite: true }

  test:
    needs: times
    runs-on: [self-hosted, macOS, ARM64] # the label of your Macs
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2] # With one Mac, they run in turn.
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 22 }
      - run: npm ci
      - uses: actions/download-artifact@v8
        with: { name: times }
      # What was read last night is not read again. A Mac that keeps its home folder needs neither this nor DESKHAND_CACHE.
      - uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/deskhand-cache
          key: deskhand-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: deskhand-${{ matrix.shard }}-
      # On a new Mac, this installs Lume and pulls the base VM.
      - run: npx --no-install deskhand vm setup --if-missing
      - run: npx --no-install deskhand doctor
        continue-on-error: true
      # Add the suites' secrets to the "env" of this step.
      - run: npx --no-install deskhand run . --shard ${{ matrix.shard }}/${{ strategy.job-total }} --run-id ${{ github.run_id }} --times times.json --workers 2 --retries 1 --out shard
        env:
          DESKHAND_CACHE: ${{ runner.temp }}/deskhand-cache
        # The merge decides whether the night is green, and notices a shard that is missing.
        continue-on-error: true
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: { name: 'shard-${{ matrix.shard }}', path: shard, overwrite: true }

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 22 }
      - run: npm ci
      - uses: actions/download-artifact@v8
        with: { pattern: shard-*, path: '${{ runner.temp }}/shards' }
      # With the earlier nights, the merge can say whether a failure is new.
      - uses: actions/cache/restore@v5
        with:
          path: deskhand-results/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - name: Merge the shards
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: npx --no-install deskhand merge "$RUNNER_TEMP/shards" --run-id ${{ github.run_id }} --on-failure 'sh node_modules/deskhand/examples/file-ticket.sh' 2>&1 | tee "$RUNNER_TEMP/summary.txt"
      - name: Summarise
        if: ${{ !cancelled() }}
        run: sed 's/^/    /' "$RUNNER_TEMP/summary.txt" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: { name: report, path: deskhand-results, overwrite: true }
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && hashFiles('deskhand-results/times.json') != '' }}
        with: { path: deskhand-results/times.json, key: 'times-${{ github.run_id }}' }
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && hashFiles('deskhand-results/history.jsonl') != '' }}
        with:
          path: deskhand-results/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Offer what was learnt as a pull request
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          RUN_URL: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          mkdir -p playbooks baselines
          git add playbooks baselines
          git diff --cached --quiet && exit 0
          git switch -C deskhand/nightly
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit -m 'Update playbooks and baselines'
          git push --force origin deskhand/nightly
          body="Repairs, scores and baselines from $RUN_URL. Check that each repair follows a change in the app, and does not hide a fault."
          if [ -n "$(gh pr list --head deskhand/nightly --json number --jq '.[].number')" ]; then
            gh pr edit deskhand/nightly --body "$body"
          else
            gh pr create --head deskhand/nightly --title 'Update playbooks and baselines' --body "$body"
          fi
