package fleettest_test

import _ "github.com/fleetplan/fleetplan/internal/seeded"
