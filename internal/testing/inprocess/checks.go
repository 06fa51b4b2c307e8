package inprocess

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// This file has the CLIs' rules for what a provider may plan and return.

func has(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// member is an attribute or element, and null if there is none.
func member(value, key cty.Value, t cty.Type) cty.Value {
	switch {
	case has(value) && value.Type().IsObjectType():
		return value.GetAttr(key.AsString())
	case has(value) && !value.Type().IsSetType() && value.HasIndex(key).True():
		return value.Index(key)
	}
	return cty.NullVal(t)
}

// proposed is the configuration, with the prior values of the computed attributes that it leaves out.
func (s *schema) proposed(prior, config cty.Value) cty.Value {
	if !has(prior) || !has(config) {
		return config
	}
	values := config.AsValueMap()
	for name, a := range s.attributes {
		switch before := prior.GetAttr(name); {
		case a.Computed && values[name].IsNull() && !a.wasConfigured(before):
			values[name] = before
		case a.nested != nil && a.valueType.IsObjectType():
			values[name] = a.nested.proposed(before, values[name])
		}
	}
	return cty.ObjectVal(values)
}

// wasConfigured reports whether a nested value has a member that only a configuration can have set.
func (a *attribute) wasConfigured(value cty.Value) bool {
	if a.nested == nil || !a.Optional || !has(value) {
		return false
	}
	objects := []cty.Value{value}
	if !a.valueType.IsObjectType() {
		objects = value.AsValueSlice()
	}
	for _, object := range objects {
		for name, inner := range a.nested.attributes {
			if !inner.Computed && !object.GetAttr(name).IsNull() {
				return true
			}
		}
	}
	return false
}

// checkPlan requires each planned value to be the configured one or the prior one, or else left to the provider.
func (s *schema) checkPlan(prior, config, planned cty.Value) error {
	if !has(config) || !has(planned) {
		if same(config, planned) {
			return nil
		}
		return fmt.Errorf("planned %#v for %#v", planned, config)
	}
	for name, a := range s.attributes {
		if err := a.checkPlan(member(prior, cty.StringVal(name), a.valueType), config.GetAttr(name), planned.GetAttr(name)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (a *attribute) checkPlan(prior, config, planned cty.Value) error {
	switch {
	case config.IsNull() && a.Computed, same(config, planned), !config.IsNull() && !prior.IsNull() && same(prior, planned):
		return nil
	case a.nested != nil && a.valueType.IsObjectType():
		return a.nested.checkPlan(prior, config, planned)
	case a.nested == nil || !has(config) || !has(planned) || config.LengthInt() != planned.LengthInt():
		return fmt.Errorf("planned value %#v does not match config value %#v", planned, config)
	case a.valueType.IsSetType(): // whose elements cannot be paired
		return nil
	}
	for key, element := range config.Elements() {
		if err := a.nested.checkPlan(member(prior, key, a.nested.valueType), element, member(planned, key, a.nested.valueType)); err != nil {
			return err
		}
	}
	return nil
}

// same takes any two unknown values as equal, whatever else HCL has worked out about them.
func same(a, b cty.Value) bool {
	return a.RawEquals(b) || !a.IsWhollyKnown() && checkKept(a, b) == nil && checkKept(b, a) == nil
}

// checkKept requires all that was known in a plan to be the same in a later plan or in the result.
func checkKept(planned, actual cty.Value) error {
	switch t := planned.Type(); {
	case !planned.IsKnown(), planned.RawEquals(actual), t.IsSetType() && !planned.IsWhollyKnown() && has(actual):
		return nil
	case planned.IsNull(), !has(actual), t.IsPrimitiveType(), t.IsSetType(), planned.LengthInt() != actual.LengthInt():
		return fmt.Errorf("was %#v, but now %#v", planned, actual)
	}
	for key, element := range planned.Elements() {
		if err := checkKept(element, member(actual, key, element.Type())); err != nil {
			return fmt.Errorf("%s: %w", toJSON(key), err)
		}
	}
	return nil
}
