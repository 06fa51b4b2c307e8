package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Operation is a call that the guard decides on, by its name in protocol 6.
type Operation string

// The operations.
const (
	Configure Operation = "ConfigureProvider"
	Read      Operation = "ReadResource"
	Plan      Operation = "PlanResourceChange"
	Apply     Operation = "ApplyResourceChange"
	Import    Operation = "ImportResourceState"
	Lookup    Operation = "ReadDataSource"
	Stop      Operation = "StopProvider"
)

// layout names the fields that hold an operation's schema and values.
type layout struct{ schemas, prior, planned, result, private, newPrivate name }

var layouts = map[Operation]layout{
	Configure: {schemas: "provider"},
	Read:      {schemas: "resource_schemas", prior: "current_state", result: "new_state", private: "private", newPrivate: "private"},
	Plan: {
		schemas: "resource_schemas", prior: "prior_state", planned: "proposed_new_state", result: "planned_state",
		private: "prior_private", newPrivate: "planned_private",
	},
	Apply: {
		schemas: "resource_schemas", prior: "prior_state", planned: "planned_state", result: "new_state",
		private: "planned_private", newPrivate: "private",
	},
	Import: {schemas: "resource_schemas"},
	Lookup: {schemas: "data_source_schemas", result: "state"},
	Stop:   {schemas: "provider"},
}

var protocol5Names = map[string]Operation{"Configure": Configure, "Stop": Stop}

// OperationOf is the operation behind a gRPC method, if the guard decides on it.
func OperationOf(method string) (Operation, bool) {
	operation := cmp.Or(protocol5Names[path.Base(method)], Operation(path.Base(method)))
	_, decided := layouts[operation]
	return operation, decided
}

// Method is the gRPC method of an operation.
func Method(version int, operation Operation) string {
	method := string(operation)
	for older, same := range protocol5Names {
		if version == 5 && same == operation {
			method = older
		}
	}
	return fmt.Sprintf("/tfplugin%d.Provider/%s", version, method)
}

// SchemaMethod is the gRPC method that gives the schema.
func SchemaMethod(version int) string {
	if version == 5 {
		return Method(version, "GetSchema")
	}
	return Method(version, "GetProviderSchema")
}

// Provider is the process behind one of the CLI's connections.
type Provider interface {
	// Send passes a request on, and gives the response.
	Send(ctx context.Context, operation Operation, request []byte) ([]byte, error)
	// Prepare says how the process is started. It must come before the first Send.
	Prepare(Start)
	// ConfigureOnRestart gives the request for a process that takes the place of an idle one.
	ConfigureOnRestart(request []byte)
}

// Start is how a provider's process runs.
type Start struct {
	// Environ is added to the guard's own environment, and wins over it.
	Environ []string
	// Keep is set for a provider that learns as it goes, and so must not be stopped when idle.
	Keep bool
}

// Call is a request from the CLI. A value that the operation lacks is null.
type Call struct {
	Operation              Operation
	TypeName               string
	Block                  Block
	Prior, Planned, Config cty.Value

	Provider Provider

	schema  *Schema
	request message
}

// NewCall decodes a request.
func NewCall(schema *Schema, operation Operation, raw []byte, provider Provider) (*Call, error) {
	request, err := parse(string(operation)+".Request", raw)
	if err != nil {
		return nil, err
	}
	c := &Call{Operation: operation, Provider: provider, schema: schema, request: request}
	if request.has("type_name") {
		c.TypeName = request.get("type_name").String()
	}
	layout := layouts[operation]
	if c.Block, err = schema.block(layout.schemas, c.TypeName); err != nil {
		return nil, err
	}
	for value, n := range map[*cty.Value]name{&c.Prior: layout.prior, &c.Planned: layout.planned, &c.Config: "config"} {
		if *value, err = c.Block.decode(request, n); err != nil {
			return nil, fmt.Errorf("%s of %s does not fit the provider's schema: %w", n, operation, err)
		}
	}
	return c, nil
}

// Shelved gives the call again. It keeps only the request's bytes, since decoded values take far more memory.
type Shelved func() (*Call, error)

// Shelve is for a call that is kept for long, and seldom needed.
func (c *Call) Shelve() (Shelved, error) {
	schema, operation, provider := c.schema, c.Operation, c.Provider
	raw, err := c.Encode()
	return func() (*Call, error) { return NewCall(schema, operation, raw, provider) }, err
}

// Private is the object's private state. In the plan of a create, it is that of the object which is replaced.
func (c *Call) Private() []byte { return c.request.bytes(layouts[c.Operation].private) }

// copy shares the values of the request's fields, so each may be replaced but not edited.
func (c *Call) copy() *Call {
	other := *c
	other.request = message{c.request.New()}
	c.request.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		other.request.Set(field, value)
		return true
	})
	other.request.SetUnknown(c.request.GetUnknown())
	return &other
}

// WithPrivate is the call with another private state.
func (c *Call) WithPrivate(private []byte) *Call {
	other := c.copy()
	other.request.setBytes(layouts[c.Operation].private, private)
	return other
}

// WithValues is the call with other values. Those that the operation lacks are ignored.
func (c *Call) WithValues(prior, planned, config cty.Value) (*Call, error) {
	other, layout := c.copy(), layouts[c.Operation]
	other.Prior, other.Planned, other.Config = prior, planned, config
	return other, errors.Join(
		c.Block.encode(other.request, layout.prior, prior),
		c.Block.encode(other.request, layout.planned, planned),
		c.Block.encode(other.request, "config", config),
	)
}

// AsRead is a read of the object that the call would plan.
func (c *Call) AsRead() *Call {
	request, _ := parse(string(Read)+".Request", nil) // no bytes always parse
	request.copyFrom(c.request, "type_name", "type_name")
	request.copyFrom(c.request, layouts[c.Operation].prior, "current_state")
	request.copyFrom(c.request, layouts[c.Operation].private, "private")
	request.copyFrom(c.request, "provider_meta", "provider_meta")
	read := *c
	read.Operation, read.request = Read, request
	return &read
}

// NewLookup is a read of a data source by the call's provider. The arguments that are not given are null.
func (c *Call) NewLookup(typeName string, arguments map[string]cty.Value) (*Call, error) {
	request, _ := parse(string(Lookup)+".Request", nil) // no bytes always parse
	request.set("type_name", protoreflect.ValueOfString(typeName))
	block, err := c.schema.block(layouts[Lookup].schemas, typeName)
	if err != nil {
		return nil, err
	}
	config := maps.Clone(arguments)
	for name, attributeType := range block.Type.AttributeTypes() {
		if _, given := config[name]; !given {
			config[name] = cty.NullVal(attributeType)
		}
	}
	lookup := &Call{Operation: Lookup, TypeName: typeName, Block: block, Provider: c.Provider, schema: c.schema, request: request}
	return lookup.WithValues(cty.NullVal(block.Type), cty.NullVal(block.Type), cty.ObjectVal(config))
}

// Encode is the request for the provider.
func (c *Call) Encode() ([]byte, error) { return c.request.encode() }

// Relay has the provider answer.
func (c *Call) Relay(ctx context.Context) (*Reply, error) {
	if c.Operation == Plan && c.Planned.IsNull() && !c.schema.plansDestroy {
		reply := c.NewReply() // what the CLI would have assumed without asking
		reply.response.copyFrom(c.request, "proposed_new_state", "planned_state")
		reply.response.copyFrom(c.request, "prior_private", "planned_private")
		return reply, nil
	}
	request, err := c.Encode()
	if err != nil {
		return nil, err
	}
	raw, err := c.Provider.Send(ctx, c.Operation, request)
	if err != nil {
		return nil, err
	}
	return c.parseReply(raw)
}
