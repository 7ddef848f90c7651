name: company
version: 1.0.0
description: A chief executive and twenty roles for a company of one, staffed by how much is at stake.
lead: chief-executive
sections: [What you own, How you work, What you hand back, What you never do]
models:
  deep: { claude-code: opus }
profiles:
  daily:
    roles: [operations-chief, project-manager, strategist]
    levels: [1, 2]
    default: true
  important:
    roles:
      - operations-chief
      - project-manager
      - strategist
      - red-team
      - researcher
      - product-manager
      - tech-lead
      - data-analyst
      - qa-engineer
    levels: [3]
  full:
    roles: all
    levels: [4]
    keywords:
      [
        all hands,
        whole team,
        every role,
        cross-functional,
        company-wide,
        满血,
        全员,
        全部代理,
        所有代理,
        20个代理,
        复杂任务,
        高复杂度,
        跨部门,
        集团级,
        全量,
        专项战役,
        用户指定,
      ]
