# The job's image has tofu and Holdfast, and an earlier step has run `tofu init`.
plan:
  script:
    - export HOLDFAST_REPORT="$CI_PROJECT_DIR/held.jsonl"
    - holdfast guard tofu plan -input=false -out=plan
    - if [ -s "$HOLDFAST_REPORT" ]; then cat "$HOLDFAST_REPORT"; exit 3; fi
  # GitLab shows a plan that held something as "passed with warnings".
  allow_failure:
    exit_codes: [3]
  artifacts:
    when: always
    paths: [plan, held.jsonl]
