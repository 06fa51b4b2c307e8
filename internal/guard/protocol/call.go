package protocol

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"github.com/zclconf/go-cty/cty"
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
type layout struct{ schemas, prior, planned, result name }

var layouts = map[Operation]layout{
	Configure: {schemas: "provider"},
	Read:      {schemas: "resource_schemas", prior: "current_state", result: "new_state"},
	Plan:      {schemas: "resource_schemas", prior: "prior_state", planned: "proposed_new_state", result: "planned_state"},
	Apply:     {schemas: "resource_schemas", prior: "prior_state", planned: "planned_state", result: "new_state"},
	Import:    {schemas: "resource_schemas"},
	Lookup:    {schemas: "data_source_schemas", result: "state"},
	Stop:      {schemas: "provider"},
}

var protocol5Names = map[string]Operation{"Configure": Configure, "Stop": Stop}

// OperationOf is the operation behind a gRPC method, if the guard decides on it.
func OperationOf(method string) (Operation, bool) {
	operation := cmp.Or(protocol5Names[path.Base(method)], Operation(path.Base(method)))
	_, decided := layouts[operation]
	return operation, decided
}

// SchemaMethod is the gRPC method that gives the schema.
func SchemaMethod(version int) string {
	if version == 5 {
		return "/tfplugin5.Provider/GetSchema"
	}
	return "/tfplugin6.Provider/GetProviderSchema"
}

// Send passes a request to the provider, and gives its response.
type Send func(ctx context.Context, request []byte) ([]byte, error)

// Call is a request from the CLI. A value that the operation lacks is null.
type Call struct {
	Operation              Operation
	TypeName               string
	Block                  Block
	Prior, Planned, Config cty.Value

	schema  *Schema
	raw     []byte
	request message
	send    Send
}

// NewCall decodes a request.
func NewCall(schema *Schema, operation Operation, raw []byte, send Send) (*Call, error) {
	request, err := parse(string(operation)+".Request", raw)
	if err != nil {
		return nil, err
	}
	c := &Call{Operation: operation, schema: schema, raw: raw, request: request, send: send}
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

// FollowsPlan reports whether a planned create is the second half of a replacement, as far as the call shows:
// it then carries the old object's private data.
func (c *Call) FollowsPlan() bool { return c.request.has("prior_private") }

// Relay has the provider answer.
func (c *Call) Relay(ctx context.Context) (*Reply, error) {
	if c.Operation == Plan && c.Planned.IsNull() && !c.schema.plansDestroy {
		reply := c.NewReply() // what the CLI would have assumed without asking
		reply.response.copyFrom(c.request, "proposed_new_state", "planned_state")
		reply.response.copyFrom(c.request, "prior_private", "planned_private")
		return reply, nil
	}
	raw, err := c.send(ctx, c.raw)
	if err != nil {
		return nil, err
	}
	return c.parseReply(raw)
}
