package formats

import "github.com/tieout/tieout/sdk"

func readers() []sdk.Format { return nil }

func writers() []sdk.Renderer { return nil }
