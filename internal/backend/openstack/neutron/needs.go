package neutron

import "terraform-provider-holdfast/internal/cloud"

// ArgumentsByExtension implements [cloud.ArgumentsByExtension].
func (*API) ArgumentsByExtension() map[cloud.Extension][]string {
	arguments := map[cloud.Extension][]string{}
	for _, attribute := range wireAttributes {
		arguments[attribute.extension] = append(arguments[attribute.extension], attribute.argument)
	}
	return arguments
}
