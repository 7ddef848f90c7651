name: sop
version: 1.0.0
description: Turns a recurring wish into a skill, a role and a workflow, which you approve before they exist.
lead: coordinator
sections: [What you own, How you work, What you hand back, What you never do]
