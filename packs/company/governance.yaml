presets:
  publish: ask
  infrastructure: ask
guards:
  - to: completed
    when: task.level >= 3
    require: task.steps.exists(s, s.role == "red-team" && s.verdict == "approve")
    message: From level 3, the red team must have attacked the work and approved it (step_assign with `reviews`).

# Deals that sink a company of one. `rolepack screen text --text "..."` runs them over an offer.
screens:
  revenue-share:
    severity: 5
    owner: sales-lead
    question: Would any of our pay be equity, a commission or a share of what the work earns?
    advice: The pay depends on a success that you do not control. Ask for a cash fee that covers the work, or decline.
    signals:
      - (revenue|profit|rev) (share|sharing|split)
      - (share|split) * (profit|profits|proceeds|earnings|upside|takings)
      - (cut|slice|percentage|third|half|quarter|share) of (the|our|each|every|any|all|future|whatever) * (profit|profits|revenue|sale|sales|booking|reservation|transaction|subscription|earnings|proceeds)
      - (you|you'd|you'll) * (%|percent|per cent) of * (profit|profits|revenue|sales|whatever|company|business|it)
      - (equity|shares|stock|options|stake|royalties|commission|tokens) * (instead|in lieu|in place of|in return|in exchange|rather than)
      - (pay|paid|paying|compensate|compensated|compensation|payment) * (equity|shares|stock|royalties|commission|exposure)
      - (offer|offering|offered|give you|get) * (equity|stock options|a stake|royalties)
      - (sweat equity|equity only|commission only|unpaid cofounder|unpaid co founder)
      - (for the|great|good|lots of|plenty of|huge) exposure
      - (when|once|if) * (takes off|take off|go public|make it big|get funded|raise our round)
      - (利润|收益|收入|营收|销售额|流水|赚了|盈利) * (分你|分给你|分成|对半|五五|三七|四六|里提|提成|抽成|给你分)
      - (给你|按|拿|走|用|靠|算|做) * (分成|分红|提成|抽成|股份|股权|期权|干股|原始股)
      - (技术入股|分成合作|纯佣金|纯分成|合伙分账|以股代薪|股权抵)
      - (就当|算是|当作|当是) * (打广告|宣传|曝光|积累作品|引流)
      - (等|以后|将来) * (上市|做大|做起来|融到资|火了) * (你|分)
      - (equity|shares|stock|options|stake|royalties|royalty|commission|percentage|cut|exposure|portfolio|shoutout|shout out|credit|profits|ownership|visibility|followers) & (no pay|no fee|no salary|no wages|no budget|no cash|no money|unpaid|can't pay|cannot pay|can't afford|instead of|in lieu|rather than|short of cash|cash is tight|pre revenue)
      - (you'd|you'll|you will|you would|you) (get|own|earn|receive|take|keep|have) * (%|percent|equity|shares|stake|cut|commission|royalties|royalty)
      - (be|become|join as|make you) * (cofounder|co founder|founding team)
      - (split|go) * (fifty fifty|50/50|50 50|halves)
      - (股份|股权|期权|干股|原始股|分红|分成|提成|抽成|返佣|佣金|曝光|署名|背书|引流|合伙人) & (不给钱|没钱|没预算|没有预算|没现金|没有现金|不发工资|没工资|没有工资|不谈工资|无固定|没有稿费|没稿费|不付费|不出了|别提了|代替|抵|意思一下|免费)
      - (销售额|流水|利润|营收|收入|成交) & (返佣|提成|抽成|分你|给你抽|给你分|个点)
      - (四六开|三七开|五五开|五五分|对半分|二八分|给你抽|给你提|等着分红|一起分)
  on-site:
    severity: 5
    owner: tech-lead
    question: Would we have to do the work at the client's premises, or inside a network that we cannot reach remotely?
    advice: Working at their place blocks every other client. Offer remote delivery with a fixed number of visits, or decline.
    signals:
      - (work|working|be|carried out|done|based|present|required|need you|needs me|days|stay|full time) * (on site|onsite|on premises|on location|in person)
      - (on site|onsite|on premises) (work|presence|role|position|job|only|at|every|daily|full time|for|deployment|development)
      - (work|working|based|sit|be|stationed|embedded|relocate|me|you) (at|in|from|on|inside|with|to) (our|their|the client's|the) * (office|offices|plant|factory|depot|warehouse|premises|headquarters|building|lab|facility|shop floor)
      - (come|report|commute) (in|into|to) * (office|every day|daily|each day|install)
      - (air gapped|intranet|internal network only|badge in|clock in)
      - (no|won't allow|don't allow|doesn't allow|not allow|forbids) remote
      - remote * (isn't|is not) (possible|allowed|an option)
      - (can't|cannot|must not|never) leave (the|our|their) (building|premises|site|network)
      - desk * (for you|waiting)
      - (驻场|驻厂|驻点|常驻|坐班|到岗|工位|物理隔离|内网部署|内网开发)
      - (来|到|去|在) * (公司|单位|厂区|厂里|工厂|车间|机房|现场|办公室|园区|总部) * (上班|办公|开发|部署|调试|实施|打卡|干活|工作|住|待|里做)
      - (不能|不接受|不允许|不支持|不让) * 远程
      - 远程不行
      - (不能|不许|不得) * 带出
      - (at|in|inside|from|to) (our|their|his|her|the client's|the customer's) * (premises|office|offices|headquarters|workshop|plant|factory|warehouse|facility|campus|data centre|data center|server room) & (work|working|perform|performed|install|installed|deploy|deployed|stay|spend|sit|daily|every day|days a week|weeks|months|physically|based|come|present)
      - (stationed|physically present|physically in|physically at|be there in person|fly out|in the office|closed network|isolated network|offline network|no internet access)
      - (入驻|蹲点|进厂|进场|封闭环境|封闭开发|专网|涉密|不通外网|不连外网|上不了外网|上下班|打卡上班)
      - (现场|内网|机房|厂里|车间|办公室|我们公司|他们公司|我司|单位) & (得来|得去|必须|只能|须|天天|每天|每周|长期|全程) & (开发|部署|安装|调试|实施|办公|干|做|跑|待|来)
  no-prepayment:
    severity: 4
    owner: finance-controller
    question: Would we have to do work, or carry costs, before any money is paid?
    advice: You would carry all of the risk. Ask for a deposit before work starts, and for payment at each milestone.
    signals:
      - (no|don't do|don't pay|never pay|won't pay|without a|without any|skip the|waive the|can't pay a) * (deposit|deposits|prepayment|down payment|advance payment|retainer|advance)
      - (nothing|no money|no payment|not a penny|don't pay|won't pay|never pay) * (up front|upfront|in advance|until|before)
      - (pay|paid|payment|invoice|amount|settle|settled|fee) * (after|once|upon|on|when) * (acceptance|accepted|completion|completed|delivery|delivered|finished|launch|published|go live|sign off|signed off|paid them|paid us|happy|satisfied)
      - (do|build|make|finish|deliver|write|send) * first * pay
      - (if|once|when) (it works|we like it|we're happy|we use it) * pay
      - (pay you|sort you out|settle up) (later|afterwards|at the end)
      - (spec work|unpaid trial|unpaid test|free test piece|free sample|free samples|free mockup|pay when paid)
      - (sample|samples|trial|mockup|mockups|demo|test) * (free of charge|for free|unpaid)
      - (没有|不付|不给|不打|不设|无|不收) * (预付|定金|订金|首款|首付)
      - (预付款|定金|订金|首款) * (免了|没有|不给|不付|算了)
      - (验收|终验|交付|上线|做完|完工|回款|发出去|做好|结束) * (后|再|才) * (付|结清|结账|结算|结款|给钱|打款|我结)
      - (先做|先干|先开发|先出|先把) * 再 * (钱|付|结)
      - (再给钱|再付钱|再付款|垫资|先做后付|前期不打款|前期不付|免费试|免费打样|免费出样|背靠背)
      - (pay|paid|payment|money|invoice|fee) * (only|not until) * (after|when|once|if|at the end|at the very end|for the one)
      - (only|won't) (pay|be paid|get paid|see any money) * (after|when|once|if|until)
      - (pay|paid|payment) (once|after|when) (the|it|it's|we|everything|all|you)
      - (unpaid|free) * (tryout|trial task|trial project|trial week|test task|test project|audition|pilot|proof of concept)
      - (payment in arrears|full payment on completion)
      - (见到效果|有效果|满意|选中|通过|弄完|弄好|做完|做好|完成|交稿|交付|验收|上线) & (才|再)(掏钱|给钱|付钱|付款|付|转账|打款|结算|结账|结款|下单|给费用)
      - (比稿|试稿|白做|不算钱|一分不付|一个子儿都不给|全款后付|事后结|先垫)
  regulated-claims:
    severity: 4
    owner: legal-adviser
    question: Would we have to write or publish a promise of financial returns, of a cure, or of a result such as passing an exam?
    advice: Promises of returns, cures or results can be unlawful, and you would be their author. Strike them, or decline.
    signals:
      - (guarantee|guaranteed|guarantees|guaranteeing|promise|promises|promising|assured) * (return|returns|profit|profits|income|yield|pass|admission|visa|job|cure|results|weight loss|ranking|number one|first page|top spot|approval|win)
      - (risk free|zero risk|can't lose|never lose) * (investment|return|returns|profit|profits|trading|money|income)
      - (double|triple) (your|their) money
      - (cure|cures|reverse|reverses|heal|heals|eliminates|prevents|treats|shrinks) * (cancer|diabetes|arthritis|asthma|autism|depression|anxiety|disease|diseases|tumour|tumours|tumor|tumors|insomnia|blood pressure|dementia|infertility|illness|pain)
      - (replace|replaces|stop taking|throw away|come off|ditch|quit) * (medication|medicine|insulin|pills|inhaler|inhalers|chemo|chemotherapy)
      - (every|all) (student|students|candidate|candidates|applicant|applicants) * (pass|passes|gets in|get in)
      - (miracle cure|100% effective|100% pass)
      - (保本|保息|保收益|稳赚|包赚|躺赚|零风险|包过|保过|包录取|保录取|包就业|包治|药到病除|永不复发|百分百有效|包瘦|包下签)
      - (承诺|保证|担保|确保) * (收益|回报|年化|翻倍|第一|首页|通过|录取|上岸|治好|疗效|胜诉|瘦)
      - (根治|治愈|治好|能治|消除|能消|逆转|预防|抗) * (病|癌|肿瘤|血压|血糖|失眠|结节|炎|近视|风湿|抑郁)
      - (药|胰岛素) * (可以停|能停|停掉|不用吃|不用打)
      - (代替|替代) * 药
      - (guarantee|guaranteed|guarantees|promise|promising|commits|certain to|sure to|100%) & (returns|profit|profits|yield|interest|pass|passes|exam|test score|admission|admitted|visa|rank|ranking|rankings|first page|page one|top three|top 3|cure|lose|weight|band)
      - (cure|cures|cured|curing|heals|reverses|clear up|clears up|gets rid of|eliminates|fixes|treats|melts) & (cancer|diabetes|eczema|acne|arthritis|asthma|anxiety|depression|migraines|hypertension|disease|insomnia|fat|baldness|adhd|autism)
      - (no doctor required|no doctor needed|no side effects|never lose money|cannot lose)
      - (打包票|百分百|百分之百|100%|一定|必定|绝对|保证|承诺) & (上岸|通过|考上|录取|提分|收益|回本|赚|排名|前三|首页|第一|治|见效|瘦)
      - (告别|摆脱|远离|治|降|消) * (糖尿病|高血压|癌|肿瘤|近视|失眠|痛风|湿疹|脱发|三高)
      - (收益翻倍|绝不亏|不会亏|只赚不赔|月入过万|不用再打针|不用再吃药)
  too-many-fronts:
    severity: 4
    owner: operations-chief
    question: Does the text show that we already have two or more large jobs under way, or no time for another?
    advice: One more large job would put the others at risk. Finish one first, or offer a later start.
    when: facts.activeFronts >= 2
    signals:
      - (already|still|currently|juggling|have|got) * (two|three|four|five|several|2|3|4|5) * (big|large|major|other|ongoing|active|full time) * (projects|builds|clients|contracts|deliveries|jobs|accounts|engagements|launches)
      - (two|three|four|five|several) * (projects|builds|clients|contracts|deliveries|jobs|accounts|engagements) * (at once|at the same time|in flight|in parallel|on the go|simultaneously|under way)
      - (be|make it|makes it|as) (the|my|our|a) (third|fourth|fifth) * (project|build|client|job|contract|one|front)
      - (booked solid|fully booked|overbooked|overcommitted|stretched thin|spread thin|spread too thin|over capacity|at capacity|swamped|snowed under|drowning in|plate is full|squeeze us in|squeeze this in|squeeze it in)
      - (已经|手上|手头|同时|另外|还有|这边) * (两|三|四|五|几) * (项目|大单|单子|工程|客户|大活) * (在跑|在做|没交|还没|同时|赶|并行|推进|进行|没完)
      - (同时|并行) * (做|跑|推进|接|赶|扛) * (两|三|四|五|几) * (项目|单|工程|客户)
      - 再接 * 第(三|四|五)
      - (分身乏术|忙不过来|连轴转|排满|排期已满|档期已满|已经满到|焦头烂额|挤一挤|应接不暇)
      - (多|三|四|五)线(作战|并行)
      - (i|i'm|i've|we're|we've|you're|you've|my|me) & (already|juggling|behind on|in the middle of|midway through|on top of|tied up) & (two|three|four|five|both|several|a pair of) * (projects|builds|clients|contracts|jobs|launches|retainers|gigs|commitments|deadlines|rollouts)
      - (past capacity|beyond capacity|no capacity|no bandwidth|maxed out|plate is overflowing|hands are full|hands full|hour weeks|nights and weekends|burning out|one more on top)
      - (手上|手头|手里|身上|本来就有|已经有|已经接|正在做|正在赶|压着|我这边) & (两|俩|三|四|五|好几) * (项目|单|客户|活|摊|工程)
      - (脱不开身|喘不过气|抽不出|腾不出|顾不过来|吃不消|满负荷|都还压|天天熬夜|后半夜|排到明年|又来一个)
  open-wishes:
    severity: 3
    owner: product-manager
    question: Is the scope left undefined, or so wide that nobody could say when it is finished?
    advice: Nobody can finish a wish. Sell a short paid discovery, and quote only for the scope that it writes down.
    signals:
      - (does|do|handles|handle|covers|cover|runs|manages) (everything|it all|anything and everything)
      - (all in one|super app|everything app|you name it|the sky's the limit|know it when i see it|know it when we see it)
      - (every|all the|any) (feature|features|industry|kind of user|use case|possible) * (think of|imagine|imaginable|and|under the sun)
      - (figure|work|worked|decide|decided|define|defined|make) * (as we go|along the way|on the fly)
      - (scope|requirements|spec|features) * (tbd|to be decided|to be determined|open ended|undefined|still vague|wide open)
      - (no|don't have a|haven't got a) (spec|brief|fixed scope|requirements|clear scope)
      - (not sure|don't know|no idea|can't say) * what * (want|need|should do)
      - (like|same as|clone of) * (only better|but better|but bigger|the biggest)
      - (run|manage) * (whole|entire) (business|company)
      - (什么|啥)都(能|要|得|可以|想)
      - (全都要|都得有|大而全|越全越好|越多越好|包罗万象|无所不能|超级应用|超级app|所有行业|别设限|往多了想)
      - 边做边(定|看|想|改|说|加)
      - (需求|功能|范围) * (说不清|没想好|没定|待定|不确定|不清楚|再说|看着办|做着看)
      - (不知道|没想好|说不上) * (要啥|要什么|做成啥|做成什么)
      - (做着看|你看着做)
      - (whatever else|and anything else|and everything else|rolled into one|all our needs|everything we need|everything we might|any question|anything we throw|anything a|sky's the limit|kitchen sink|all the bells and whistles)
      - (can't|cannot|won't|refuse to|haven't) (define|defined|specify|pin down|say|list|decided) * (scope|features|requirements|what)
      - (scope|requirements|wish list|feature list) * (keeps growing|keeps changing|keep changing|keep growing|will evolve|open)
      - (无所不包|应有尽有|一步到位|一站式全|统统上|想到哪|想到什么|想到啥|都来一份|都能解决|全覆盖|先干起来再说|先做起来再说|走一步看一步)
      - (需求|功能|范围|模块|内容|清单) & (没谱|拿不出|不作限定|不限定|陆续补充|慢慢加|以后再定|后面再|还没想|不好说|说不准)
  endless-custom:
    severity: 3
    owner: strategist
    question: Would we owe changes, support or maintenance with no limit on their number or duration?
    advice: Work with no end has no price. Cap the rounds and the support period, and bill what goes beyond them.
    signals:
      - (unlimited|endless|infinite|uncapped) * (revisions|changes|edits|rounds|tweaks|rewrites|support|updates|customisation|customization|requests|iterations|amends)
      - (as many|however many|any number of) * (revisions|changes|edits|rounds|tweaks|rewrites|iterations|versions|times)
      - (no limit|no cap) (on|to) * (revisions|changes|edits|rounds|requests)
      - (lifetime|perpetual|permanent|indefinite) * (support|maintenance|updates|upgrades|fixes|changes)
      - (maintain|support|update|updates|maintenance|changes|fixes) * (forever|indefinitely|for life|for as long as|in perpetuity)
      - (changes|features|requests|customisations|customizations|modifications|additions) * (at no additional cost|at no extra cost|at no extra charge|free of charge|for free)
      - (under|within|covered by|included in) the (original|same|initial) (fee|price|quote)
      - (keep|revise|redo|tweak|changes|revisions) * (until|till) * (happy|satisfied|perfect)
      - (无限|不限) * (改|次数|调整|定制|迭代)
      - (改|调) * (满意为止|到满意|多少遍|多少次都)
      - (终身|终生|永久|永远|一辈子|长期免费) * (维护|升级|更新|修改|售后|支持|定制)
      - (随叫随改|随时改|随改|无条件配合|无条件修改|不另行收费|不另收费|不加钱|不额外收费)
      - 都(算|含|包)在 * (钱|价|费用)
      - (changes|change|revisions|revise|modifications|tweaks|edits|fix|fixes|adjust|customise|customising|customize|customizing|custom|bespoke|features|updates|maintenance|maintain|support|redo) & (without limit|no limit|forever|indefinitely|for life|whenever we|any time we|anytime we|no end date|never billed|no extra charge|no extra cost|no extra pay|without extra|no further|open ended)
      - (修改|改动|改|调整|定制|维护|运维|升级|加功能|二次开发|新需求) & (不设上限|没有上限|不限量|不限次|无偿|不追加|不再收费|不再付|不再另|不另算|不多收|没多收|一辈子|不设截止|随提随|随叫随到|都得免费|一直免费|都归你)
  handshake:
    severity: 3
    owner: legal-adviser
    question: Would the deal go ahead without a signed, written agreement?
    advice: Friends remember a deal differently. Put scope, price and dates on one page, and have it signed.
    signals:
      - (no|without a|without any|skip the|skipped the|don't need|doesn't need|not bothering with|never signed|didn't sign|haven't signed|won't need|forget the|who needs) * (contract|contracts|paperwork|written agreement|formal agreement|formalities)
      - (verbal|oral|gentleman's|gentlemen's|informal|handshake) (agreement|deal|promise|arrangement|contract|understanding)
      - (on a handshake|just a handshake|shook on it|shake on it|shook hands|agreed verbally|my word is|take my word|have my word|have his word|have her word)
      - (nothing|none of it|never put|not|no need) * (in writing|on paper|written down|signed)
      - (contract|paperwork|sign|signing|written agreement) * (insult|insulting|awkward|unnecessary|overkill|too formal)
      - (weird|awkward|rude|laughed off|offended) * (contract|sign|agreement)
      - (没|不|别|不用|无需|用不着|不必|懒得) * (签合同|写合同|签协议|立字据|白纸黑字|走合同|签约|签字|书面)
      - (没有|没)(合同|协议)
      - (合同|协议|字据) * (省了|免了|算了|不签|没签|不用签|见外|伤感情)
      - (签什么|签啥|要什么|要啥)(合同|协议)
      - (口头约定|口头协议|口头说|口头答应|口头承诺|口头定|君子协定|君子协议)
      - (no need to|don't need to|won't need to|not going to|never|too well to|rather not|why) * (sign|put it in writing|write it down|lawyers|paperwork)
      - (friend|friends|buddy|pal|mate|cousin|brother|sister|uncle|aunt|family|neighbour|neighbor|classmate) & (no contract|nothing signed|say so|trust me|on trust|a handshake|his word|her word)
      - (啥也没签|什么都没签|什么也没签|不必签|不用签|没签|不用写什么协议|说了一嘴|一句话的事|信不过我|条条款款)
      - (合同|协议|字据|签字) & (不高兴|伤感情|见外|生分|不好意思|抹不开|嫌麻烦|作罢)
