package formats

import (
	"github.com/tieout/tieout/formats/internal/render"
	"github.com/tieout/tieout/sdk"
)

func reports() []sdk.Renderer {
	return []sdk.Renderer{
		{Name: "json", Help: "One JSON object, for programs.", Render: render.JSON},
	}
}
