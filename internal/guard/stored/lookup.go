package stored

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/guard/protocol"
)

var pluralName = regexp.MustCompile(`s(_v\d)?$|_inventory$`)

// IsPlural reports whether a data source gives a list, and so can answer an outage with an empty one.
func IsPlural(typeName string) bool { return pluralName.MatchString(typeName) }

// Result is the stored result of a data source. Its call carries no address, so it is found by its arguments,
// among the instances that fit. Where those disagree there is none.
func (s State) Result(call *protocol.Call, fits func(Instance) bool) (_ Instance, _ cty.Value, found bool) {
	type match struct {
		Instance
		result cty.Value
	}
	var exact, loose []match
	for _, instance := range s.Instances {
		if !instance.Data || instance.Type != call.TypeName || !fits(instance) {
			continue
		}
		result, err := ctyjson.Unmarshal(instance.Attributes, call.Block.Type)
		switch {
		case err != nil || result.IsNull() || !hasArguments(result, call.Config):
		case !hasOtherArguments(result, call):
			exact = append(exact, match{instance, result})
		case !IsPlural(call.TypeName):
			// The official providers fill unset arguments in from the one object that they find.
			loose = append(loose, match{instance, result})
		}
	}
	if len(exact) == 0 {
		exact = loose
	}
	if len(exact) == 0 || slices.ContainsFunc(exact, func(other match) bool { return !sameAnswer(other.result, exact[0].result) }) {
		return Instance{}, cty.NilVal, false
	}
	return exact[0].Instance, exact[0].result, true
}

func hasArguments(result, config cty.Value) bool {
	for name, value := range config.AsValueMap() {
		if !isUnset(value) && !value.RawEquals(result.GetAttr(name)) {
			return false
		}
	}
	return true
}

// hasOtherArguments reports whether the result has arguments that the call leaves unset.
func hasOtherArguments(result cty.Value, call *protocol.Call) bool {
	return slices.ContainsFunc(call.Block.Chosen, func(name string) bool {
		stored := result.GetAttr(name)
		isZero := isUnset(stored) || slices.ContainsFunc([]cty.Value{cty.StringVal(""), cty.False, cty.Zero}, stored.RawEquals)
		return isUnset(call.Config.GetAttr(name)) && !isZero && name != "region" // which has been compared
	})
}

// isUnset takes an empty collection too, as that is what an absent block is.
func isUnset(value cty.Value) bool {
	return value.IsNull() || value.IsKnown() && value.Type().IsCollectionType() && value.LengthInt() == 0
}

// sameAnswer lets two lookups of one object differ in how they asked for it.
func sameAnswer(a, b cty.Value) bool {
	return a.RawEquals(b) || a.Type().HasAttribute("id") && isUUID(a.GetAttr("id")) && a.GetAttr("id").RawEquals(b.GetAttr("id"))
}

func isUUID(id cty.Value) bool {
	return id.Type() == cty.String && !id.IsNull() && cloud.IsUUID(id.AsString())
}
