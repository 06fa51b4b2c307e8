package inprocess

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func (s *schema) state(packed *tfprotov6.DynamicValue) tfsdk.State {
	return tfsdk.State{Raw: s.decode(packed), Schema: s.declared}
}

func (s *schema) noState() tfsdk.State {
	return tfsdk.State{Raw: tftypes.NewValue(s.wireType, nil), Schema: s.declared}
}

func (d *direct) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	r, s := d.resource(ctx, req.TypeName)
	resp := resource.ReadResponse{State: s.state(req.CurrentState)}
	r.Read(ctx, resource.ReadRequest{State: resp.State, Private: openPrivate(ctx, &resp.Private, req.Private)}, &resp)
	state, err := s.encode(resp.State.Raw)
	return &tfprotov6.ReadResourceResponse{NewState: state, Private: savePrivate(ctx, resp.Private), Diagnostics: onWire(resp.Diagnostics)}, err
}

func (d *direct) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	r, s := d.resource(ctx, req.TypeName)
	resp := resource.ImportStateResponse{State: s.noState()}
	openPrivate(ctx, &resp.Private, nil)
	r.(resource.ResourceWithImportState).ImportState(ctx, resource.ImportStateRequest{ID: req.ID}, &resp)
	state, err := s.encode(resp.State.Raw)
	imported := []*tfprotov6.ImportedResource{{State: state, Private: savePrivate(ctx, resp.Private)}}
	return &tfprotov6.ImportResourceStateResponse{ImportedResources: imported, Diagnostics: onWire(resp.Diagnostics)}, err
}

func (d *direct) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	r, s := d.resource(ctx, req.TypeName)
	resp := resource.ModifyPlanResponse{Plan: tfsdk.Plan(s.state(req.ProposedNewState))}
	r.ModifyPlan(ctx, resource.ModifyPlanRequest{
		Config: tfsdk.Config(s.state(req.Config)), State: s.state(req.PriorState), Plan: resp.Plan, Private: openPrivate(ctx, &resp.Private, req.PriorPrivate),
	}, &resp)
	planned, err := s.encode(resp.Plan.Raw)
	response := &tfprotov6.PlanResourceChangeResponse{PlannedState: planned, PlannedPrivate: savePrivate(ctx, resp.Private), Diagnostics: onWire(resp.Diagnostics)}
	for _, path := range resp.RequiresReplace {
		response.RequiresReplace = append(response.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(path.Steps()[0].String()))
	}
	return response, err
}

func (d *direct) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	r, s := d.resource(ctx, req.TypeName)
	config, plan := tfsdk.Config(s.state(req.Config)), tfsdk.Plan(s.state(req.PlannedState))
	resp := resource.CreateResponse{State: s.state(req.PriorState)}
	private := openPrivate(ctx, &resp.Private, req.PlannedPrivate)
	switch {
	case plan.Raw.IsNull():
		deleted := resource.DeleteResponse{State: resp.State, Private: private}
		r.Delete(ctx, resource.DeleteRequest{State: resp.State, Private: private}, &deleted)
		if resp.Diagnostics = deleted.Diagnostics; !resp.Diagnostics.HasError() {
			resp.State = s.noState()
		}
	case resp.State.Raw.IsNull():
		openPrivate(ctx, &resp.Private, nil)
		r.Create(ctx, resource.CreateRequest{Config: config, Plan: plan}, &resp)
	default:
		updated := resource.UpdateResponse{State: resp.State, Private: private}
		r.Update(ctx, resource.UpdateRequest{Config: config, Plan: plan, State: resp.State, Private: private}, &updated)
		resp.State, resp.Diagnostics = updated.State, updated.Diagnostics
	}
	state, err := s.encode(resp.State.Raw)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: state, Private: savePrivate(ctx, resp.Private), Diagnostics: onWire(resp.Diagnostics)}, err
}
