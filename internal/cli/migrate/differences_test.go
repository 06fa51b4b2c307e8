package migrate

import (
	"encoding/json"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestAnImportMayRecordWhatTheCloudDoesNotShow(t *testing.T) {
	for sides, want := range map[string]int{
		`"importing": {}, "before": {}, "after": {"timeouts": {"create": "5m"}, "vlan_id": 7, "qos_policy_id": "", "transparent_vlan": false}`: 0,
		`"before": {}, "after": {"transparent_vlan": false}`:                               1,
		`"importing": {}, "before": {}, "after": {"qos_policy_id": "` + anID + `"}`:        1,
		`"importing": {}, "before": {}, "after": {"tags": ["a"]}`:                          1,
		`"importing": {}, "before": {"shared": true}, "after": {"shared": false}`:          1,
		`"importing": {}, "before": {"name": "a"}, "after": {"name": "b", "timeouts": {}}`: 1,
	} {
		var change tfjson.ResourceChange
		Must(t, json.Unmarshal([]byte(`{"type": "holdfast_network", "change": {"actions": ["update"], `+sides+`}}`), &change))
		Equal(t, "differences of "+sides, len(Differences(&tfjson.Plan{ResourceChanges: []*tfjson.ResourceChange{&change}})), want)
	}
}
