package hold

import (
	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/guard/stored"
)

func (d *decision) importStubs() (*protocol.Reply, error) {
	reply, err := d.relayImport()
	if err != nil {
		return nil, err
	}
	for _, stub := range reply.Imported {
		if objects := locate(d.call, stub); len(objects) > 0 {
			d.mu.Lock()
			d.imported[resourceOf(d.call.TypeName, objects[0])] = true
			d.mu.Unlock()
		}
	}
	return reply, nil
}

// relayImport knows the region only where it is the provider's default. Otherwise the stub's read shows it.
func (d *decision) relayImport() (*protocol.Reply, error) {
	if doubt := d.aim(stored.Locate(d.call.TypeName, false, nil)); doubt != nil {
		return d.refuseImport(doubt), nil
	}
	return d.relay()
}

func (i *Instance) isImported(this resource) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.imported[this]
}
