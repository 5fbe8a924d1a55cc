package formats

import "github.com/tieout/tieout/sdk"

func reports() []sdk.Renderer { return nil }
