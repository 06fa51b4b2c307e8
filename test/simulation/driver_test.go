package simulation

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/engine/field"
)

// instance is one resource in the state.
type instance struct {
	values  field.Values
	private []byte
	tainted bool
}

// driver speaks the plugin protocol as the CLIs do.
type driver struct {
	server  tfprotov6.ProviderServer
	schemas *tfprotov6.GetProviderSchemaResponse
}

func failure(diagnostics []*tfprotov6.Diagnostic, err error) error {
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity == tfprotov6.DiagnosticSeverityError {
			err = errors.Join(err, fmt.Errorf("%s: %s", diagnostic.Summary, diagnostic.Detail))
		}
	}
	return err
}

func pack(t tftypes.Type, values field.Values) *tfprotov6.DynamicValue {
	object := tftypes.NewValue(t, nil)
	if values != nil {
		object = values.Join(t)
	}
	packed, err := tfprotov6.NewDynamicValue(t, object)
	if err != nil {
		panic(err)
	}
	return &packed
}

func unpack(t tftypes.Type, packed *tfprotov6.DynamicValue) field.Values {
	object, err := packed.Unmarshal(t)
	if err != nil {
		panic(err)
	}
	if object.IsNull() {
		return nil
	}
	return field.Split(object)
}

func (d driver) typeOf(name string) tftypes.Type { return d.schemas.ResourceSchemas[name].ValueType() }

// restart gives the provider a new process's empty memory.
func (d driver) restart() error {
	response, err := d.server.ConfigureProvider(context.Background(), &tfprotov6.ConfigureProviderRequest{Config: pack(d.schemas.Provider.ValueType(), field.Values{})})
	return failure(response.Diagnostics, err)
}

// read gives nil values for an object that is gone, and whether it was held with a warning.
func (d driver) read(name string, stored instance) (_ instance, warned bool, _ error) {
	t := d.typeOf(name)
	response, err := d.server.ReadResource(context.Background(), &tfprotov6.ReadResourceRequest{TypeName: name, CurrentState: pack(t, stored.values), Private: stored.private})
	if err := failure(response.Diagnostics, err); err != nil {
		return stored, false, err
	}
	return instance{unpack(t, response.NewState), response.Private, stored.tainted}, len(response.Diagnostics) > 0, nil
}

// plan takes a nil configuration for a destroy.
func (d driver) plan(name string, prior instance, config field.Values) (planned instance, replace bool, _ error) {
	t, proposed := d.typeOf(name), maps.Clone(config)
	for attribute, value := range prior.values {
		if config != nil && config[attribute].IsNull() {
			proposed[attribute] = value
		}
	}
	response, err := d.server.PlanResourceChange(context.Background(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: name, PriorState: pack(t, prior.values), ProposedNewState: pack(t, proposed), Config: pack(t, config), PriorPrivate: prior.private,
	})
	if err := failure(response.Diagnostics, err); err != nil {
		return planned, false, err
	}
	return instance{values: unpack(t, response.PlannedState), private: response.PlannedPrivate}, len(response.RequiresReplace) > 0, nil
}

func (d driver) apply(name string, prior, planned instance, config field.Values) (instance, error) {
	t := d.typeOf(name)
	response, err := d.server.ApplyResourceChange(context.Background(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: name, PriorState: pack(t, prior.values), PlannedState: pack(t, planned.values), Config: pack(t, config), PlannedPrivate: planned.private,
	})
	err = failure(response.Diagnostics, err)
	return instance{unpack(t, response.NewState), response.Private, prior.tainted || err != nil && prior.values == nil}, err
}
