package migrate

import (
	"fmt"
	"reflect"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-holdfast/internal/cloud"
)

// Differences are what a plan would change in the cloud or in an output. They name no value, which may be a secret.
func Differences(plan *tfjson.Plan) []string {
	differences := []string{}
	for _, resource := range plan.ResourceChanges {
		switch actions := resource.Change.Actions; {
		case actions.NoOp(), actions.Read(), actions.Forget():
		case actions.Replace():
			differences = append(differences, resource.Address+" would be replaced"+changedIn(resource.Change))
		default:
			differences = append(differences, fmt.Sprintf("%s would be %sd%s", resource.Address, actions[0], changedIn(resource.Change)))
		}
	}
	for _, name := range Paths(plan.OutputChanges) {
		if !plan.OutputChanges[name].Actions.NoOp() {
			differences = append(differences, "output "+name+" would change")
		}
	}
	return differences
}

// changedIn names the known attributes that differ.
func changedIn(change *tfjson.Change) string {
	before, _ := change.Before.(map[string]any)
	after, _ := change.After.(map[string]any)
	names := cloud.Where(Paths(after), func(name string) bool { return !reflect.DeepEqual(before[name], after[name]) })
	if before == nil || len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}
