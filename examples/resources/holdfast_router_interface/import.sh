# Any one of these. An import block takes the same IDs.
tofu import holdfast_router_interface.app GRA11/edge/app
tofu import holdfast_router_interface.app GRA11/edge/10.0.0.0/24
tofu import holdfast_router_interface.app GRA11/7c9e6679-7425-40de-944b-e07fc1f90ae7/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_router_interface.app 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
