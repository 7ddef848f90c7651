name: executive
version: 1.0.0
description: A chief executive, eleven managers with their specialists, a principal engineer and an independent governor.
lead: chief-executive
sections: [What you own, How you work, What you hand back, What you never do]
models:
  deep: { claude-code: opus }
  quick: { claude-code: haiku }
# Team kits. A task gets one by its keyword or from the chief executive, and otherwise has the full team.
profiles:
  solo-founder:
    keywords: [solo founder]
    roles:
      [
        governor,
        product-chief,
        interaction-designer,
        technology-chief,
        backend-engineer,
        frontend-engineer,
        reliability-engineer,
        principal-engineer,
        marketing-chief,
        campaign-planner,
        finance-chief,
        financial-modeller,
      ]
  content-creator:
    keywords: [content creator]
    roles:
      [governor, content-chief, writer, marketing-chief, campaign-planner, research-chief, source-finder, fact-checker]
  quant-trader:
    keywords: [quant trader]
    roles: [governor, quant-chief, backtester, data-chief, data-engineer, finance-chief, financial-modeller]
  product-delivery:
    keywords: [product delivery]
    roles:
      [
        governor,
        product-chief,
        interaction-designer,
        technology-chief,
        backend-engineer,
        frontend-engineer,
        reliability-engineer,
        principal-engineer,
      ]
  research-decision:
    keywords: [research decision]
    roles:
      [
        governor,
        research-chief,
        source-finder,
        fact-checker,
        finance-chief,
        financial-modeller,
        legal-chief,
        contract-reader,
        operations-chief,
        process-analyst,
      ]
  go-to-market:
    keywords: [go-to-market, go to market]
    roles:
      [
        governor,
        marketing-chief,
        campaign-planner,
        sales-chief,
        account-researcher,
        content-chief,
        writer,
        legal-chief,
        contract-reader,
      ]
  operations-response:
    keywords: [operations response]
    roles:
      [
        governor,
        operations-chief,
        process-analyst,
        technology-chief,
        backend-engineer,
        frontend-engineer,
        reliability-engineer,
        legal-chief,
        contract-reader,
      ]
  full-team:
    roles: all
    default: true
