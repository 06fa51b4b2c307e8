# Any one of these. An import block takes the same IDs.
tofu import holdfast_router_route.app GRA11/edge/192.168.0.0/16/10.0.0.9
tofu import holdfast_router_route.app 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d/192.168.0.0/16/10.0.0.9
tofu import holdfast_router_route.app 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d-route-192.168.0.0/16-10.0.0.9
