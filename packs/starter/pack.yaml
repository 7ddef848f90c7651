name: starter
version: 1.0.0
description: Plans a change, has the plan reviewed, builds it, and has the result reviewed.
lead: lead
