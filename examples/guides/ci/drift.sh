export HOLDFAST_ON_OUTAGE=fail HOLDFAST_ON_DRIFT=fail
holdfast guard tofu plan -input=false -detailed-exitcode
