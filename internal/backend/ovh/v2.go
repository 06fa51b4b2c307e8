package ovh

import (
	"cmp"

	"terraform-provider-holdfast/internal/cloud"
)

// v2Spec is the target of every kind, in a create or an update, and its current state.
type v2Spec struct {
	Location    v2Location            `json:"location,omitzero"`
	Name        cloud.Opt[string]     `json:"name,omitzero"`
	Description cloud.Opt[string]     `json:"description,omitzero"`
	VLAN        cloud.Opt[int64]      `json:"vlanId,omitzero"`
	DHCP        cloud.Opt[bool]       `json:"dhcpEnabled,omitzero"`
	DNSServers  cloud.Opt[[]string]   `json:"dnsNameservers,omitzero"`
	GatewayIP   cloud.Opt[string]     `json:"gatewayIp,omitzero"`
	Pools       cloud.Opt[[]wirePool] `json:"allocationPools,omitzero"`
	External    cloud.Opt[v2External] `json:"externalGateway,omitzero"`
	Subnets     cloud.Opt[[]wireID]   `json:"subnets,omitzero"`
	Rules       []wireRule            `json:"rules,omitempty"`
}

type v2State struct {
	v2Spec
	Status       string     `json:"status"`
	FloatingUUID string     `json:"id"`
	DefaultRules []wireRule `json:"defaultRules"`
}

type v2Location struct {
	Region string `json:"region"`
}

type v2External struct {
	Enabled bool   `json:"enabled"`
	Model   string `json:"model,omitzero"`
}

type v2Write struct {
	Checksum string `json:"checksum,omitzero"`
	Target   v2Spec `json:"targetSpec"`
}

type v2Object struct {
	wireID
	v2Write
	Status  string   `json:"resourceStatus"`
	Current *v2State `json:"currentState"`
	Tasks   []struct {
		Errors []struct{ Message string }
	} `json:"currentTasks"`
}

const outOfSync = "OUT_OF_SYNC"

// neutronID is the UUID, if it is known yet. A floating IP's own ID is its address.
func (o v2Object) neutronID() string {
	if cloud.IsUUID(o.ID) {
		return o.ID
	}
	if o.Current == nil {
		return ""
	}
	return o.Current.FloatingUUID
}

// now is the current state, or the target of an object that has none.
func (o v2Object) now() v2Spec {
	if o.Current != nil {
		return o.Current.v2Spec
	}
	return o.Target
}

func (o v2Object) description() cloud.Opt[string] { return cloud.Some(o.now().Description.Value) }

func (o v2Object) region() string { return cmp.Or(o.Target.Location.Region, o.now().Location.Region) }

// readiness is nil once the last write has succeeded, and [cloud.Invalid] if it has failed.
func (o v2Object) readiness() error {
	switch o.Status {
	case "READY", "":
		if o.Current != nil && isError(o.Current.Status) {
			return o.failure(o.Current.Status)
		} else if o.Status == "" && (o.Current == nil || len(o.Tasks) > 0) {
			return errUnfinished
		}
		return nil
	case "ERROR", outOfSync, "SUSPENDED":
		return o.failure(o.Status)
	case "CREATING", "CREATION_PLANNED", "PENDING", "UPDATING", "DELETING":
		return errUnfinished
	default:
		return cloud.Fail(cloud.NoAnswer, "OVHcloud does not know the object's state", "Its status in API v2 is %q.", o.Status).WithOutcome(cloud.NotSent)
	}
}

func (o v2Object) failure(status string) error {
	var reasons []string
	for _, task := range o.Tasks {
		for _, failure := range task.Errors {
			reasons = append(reasons, failure.Message)
		}
	}
	return failed(status, reasons...)
}

// settled is nil once no write is under way. One that has failed is mended by the next.
func (o v2Object) settled() error {
	if err := o.readiness(); !cloud.Is(err, cloud.Invalid) {
		return err
	}
	return nil
}
