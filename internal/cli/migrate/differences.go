package migrate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources"
)

// Differences are what a plan would change in the cloud or in an output. They name no value, which may be a secret.
func Differences(plan *tfjson.Plan) []string {
	differences := []string{}
	for _, resource := range plan.ResourceChanges {
		switch actions := resource.Change.Actions; {
		case actions.NoOp(), actions.Read(), actions.Forget(), onlyRecords(resource):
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

// sides are a change's attributes before and after, and the names of the known ones that differ.
func sides(change *tfjson.Change) (before, after map[string]any, differing []string) {
	before, _ = change.Before.(map[string]any)
	after, _ = change.After.(map[string]any)
	return before, after, cloud.Where(Paths(after), func(name string) bool { return !reflect.DeepEqual(before[name], after[name]) })
}

func changedIn(change *tfjson.Change) string {
	before, _, names := sides(change)
	if before == nil || len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// onlyRecords reports an import whose update sends nothing. It stores what the cloud does not show, or that a setting is off.
func onlyRecords(resource *tfjson.ResourceChange) bool {
	entry, ours := resources.ForType(resource.Type)
	if !ours || resource.Change.Importing == nil || !resource.Change.Actions.Update() {
		return false
	}
	stateOnly := []string{"timeouts"}
	for _, attribute := range entry.Attributes() {
		if attribute.Is(field.Local) && attribute.Name != kind.Tags || attribute.Is(field.Hidden) {
			stateOnly = append(stateOnly, attribute.Name)
		}
	}
	before, after, names := sides(resource.Change)
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return before[name] != nil || !slices.Contains(stateOnly, name) && after[name] != false && after[name] != ""
	})
}
