// Package signin gives the guard sessions with the credentials of the provider instance that it guards.
package signin

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/provider"
)

// ErrPending means that the provider block depends on something that is yet to be applied.
var ErrPending = errors.New("the provider block is not known yet")

// ErrSetting means that one of the HOLDFAST_ variables is wrong, which is no reason to go on unguarded.
var ErrSetting = errors.New("in the environment")

// Account is how one provider instance signs in.
type Account struct {
	holdfast     *provider.Provider
	providerType string
	config       cty.Value

	mu       sync.Mutex
	sessions map[scope]*kind.Env
}

// scope is what one session serves. Most accounts need only one, for which it is empty.
type scope struct{ project, region string }

// New reads the block of the OpenStack provider, the OVH provider or Holdfast. It makes no request.
func New(holdfast *provider.Provider, providerType string, config cty.Value) (*Account, error) {
	if !config.IsWhollyKnown() { // the environment must not stand in for it, as that may name another project
		return nil, ErrPending
	}
	a := &Account{holdfast: holdfast, providerType: providerType, config: config, sessions: map[scope]*kind.Env{}}
	session, err := a.Session("", "")
	if err == nil {
		err = session.Report.Touch()
	}
	if cloud.Is(err, cloud.Invalid) { // whereas credentials that cannot be used are Denied
		err = fmt.Errorf("%w, %w", ErrSetting, err)
	}
	return a, err
}

// Session is the one for an object's project and region, each of which may be empty.
func (a *Account) Session(project, region string) (*kind.Env, error) {
	var wanted scope
	switch {
	case a.providerType == peer.OVH: // whose resources each name their project
		wanted.project = project
	case a.providerType == peer.OpenStack && len(endpointOverrides(a.config)) > 0: // which hold in every region
		wanted.region = region
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if session := a.sessions[wanted]; session != nil {
		return session, nil
	}
	session, err := a.connect(wanted)
	a.sessions[wanted] = session
	return session, err
}

// connect says in Holdfast's terms what the block says, and connects as Holdfast would.
func (a *Account) connect(wanted scope) (*kind.Env, error) {
	holdfast, block := *a.holdfast, a.config
	switch a.providerType {
	case peer.OVH:
		block, holdfast.Environ = ovhBlock(a.config, wanted.project), only(holdfast.Environ, "OVH_", "HOLDFAST_")
	case peer.OpenStack:
		variables, err := openStackVariables(a.config, holdfast.Environ, wanted.region)
		if err != nil {
			return nil, err
		}
		block, holdfast.Environ = openStackBlock(a.config, holdfast.Environ), append(variables, only(holdfast.Environ, "OS_CLIENT_", "HOLDFAST_")...)
	}
	values, err := toValues(block)
	if err != nil {
		return nil, err
	}
	return holdfast.Connect(values)
}

func only(environ []string, prefixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// toValues goes from the CLI's library of values to the SDK's, by way of the JSON that both speak.
func toValues(block cty.Value) (field.Values, error) {
	typeJSON, typeErr := ctyjson.MarshalType(block.Type())
	valueJSON, valueErr := ctyjson.Marshal(block, block.Type())
	blockType, parseErr := tftypes.ParseJSONType(typeJSON) //nolint:staticcheck // marked as internal, and the only way in
	if err := errors.Join(typeErr, valueErr, parseErr); err != nil {
		return nil, err
	}
	value, err := tfprotov6.DynamicValue{JSON: valueJSON}.Unmarshal(blockType)
	return field.Split(value), err
}

// argument is the block's value, or null if this version of the provider has no such argument.
func argument(config cty.Value, name string) cty.Value {
	if !config.Type().HasAttribute(name) {
		return cty.NullVal(cty.String)
	}
	return config.GetAttr(name)
}

func ovhBlock(config cty.Value, project string) cty.Value {
	ovh := map[string]cty.Value{"project_id": cty.StringVal(project)}
	for _, name := range []string{"endpoint", "application_key", "application_secret", "consumer_key", "client_id", "client_secret", "access_token"} {
		ovh[name] = argument(config, name)
	}
	return cty.ObjectVal(map[string]cty.Value{"api": cty.StringVal("ovh"), "ovh": cty.ObjectVal(ovh)})
}
