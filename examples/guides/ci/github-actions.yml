name: plan
on: pull_request
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      # Install tofu and Holdfast here, set the credentials, and run `tofu init`.
      - name: Plan
        run: |
          export HOLDFAST_REPORT="$RUNNER_TEMP/held.jsonl"
          holdfast guard tofu plan -input=false -out=plan
          if [ -s "$HOLDFAST_REPORT" ]; then
            echo "### This plan could not verify $(wc -l < "$HOLDFAST_REPORT") objects"
            sed 's/^/    /' "$HOLDFAST_REPORT"
          else
            echo "### This plan verified every object"
          fi >> "$GITHUB_STEP_SUMMARY"
