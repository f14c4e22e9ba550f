"""The order of children in ECMA-376, for the elements that we write into.

A child without a prefix takes that of the first parent named.
Alternatives that share a place are joined by "|".
"""

_FILL = "a:noFill|a:solidFill|a:gradFill|a:blipFill|a:pattFill|a:grpFill"
_EFFECT = "a:effectLst|a:effectDag"
_COLOR = "a:scrgbClr|a:srgbClr|a:hslClr|a:sysClr|a:schemeClr|a:prstClr"
_LEVELS = " ".join(f"a:lvl{level}pPr" for level in range(1, 10))
_AXIS_HEAD = (
    "axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark minorTickMark "
    "tickLblPos spPr txPr crossAx crosses|crossesAt"
)
_LABEL = (
    "numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName showPercent showBubbleSize "
    "separator"
)
PLOTS = [
    "areaChart", "area3DChart", "lineChart", "line3DChart", "stockChart", "radarChart", "scatterChart",
    "pieChart", "pie3DChart", "doughnutChart", "barChart", "bar3DChart", "ofPieChart", "surfaceChart",
    "surface3DChart", "bubbleChart",
]  # fmt: skip

ORDERS = {
    # WordprocessingML
    "w:p": "pPr",
    "w:r": "rPr",
    "w:rPr": "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow "
    "emboss imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u "
    "effect bdr shd fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath w14:glow w14:shadow "
    "w14:reflection w14:textOutline w14:textFill w14:scene3d w14:props3d w14:ligatures w14:numForm "
    "w14:numSpacing w14:stylisticSets w14:cntxtAlts rPrChange",
    "w:pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr "
    "shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi "
    "adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection "
    "textAlignment textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange",
    "w:numPr": "ilvl numId numberingChange ins",
    "w:pBdr": "top left bottom right between bar",
    "w:tbl": "tblPr tblGrid",
    "w:tblPr w:tblPrEx": "tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW "
    "jc tblCellSpacing tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption tblDescription "
    "tblPrChange tblPrExChange",
    "w:tblGrid": "gridCol tblGridChange",
    "w:tr": "tblPrEx trPr",
    "w:trPr": "cnfStyle divId gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader "
    "tblCellSpacing jc hidden ins del trPrChange",
    "w:tc": "tcPr",
    "w:tcPr": "cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText vAlign "
    "hideMark headers cellIns|cellDel|cellMerge tcPrChange",
    "w:tblBorders w:tcBorders w:tblCellMar w:tcMar": "top start|left bottom end|right insideH insideV "
    "tl2br tr2bl",
    "w:sectPr": "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders "
    "lnNumType pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi rtlGutter docGrid "
    "printerSettings sectPrChange",
    "w:footnotePr w:endnotePr": "pos numFmt numStart numRestart footnote endnote",
    "w:sdt": "sdtPr sdtEndPr sdtContent",
    "w:sdtPr": "rPr alias tag id lock placeholder temporary showingPlcHdr dataBinding label tabIndex "
    "equation|comboBox|date|docPartObj|docPartList|dropDownList|picture|richText|text|citation|group|"
    "bibliography|w14:checkbox|w15:repeatingSection|w15:repeatingSectionItem",
    "w:checkBox": "size|sizeAuto default checked",
    "w:ddList": "result default listEntry",
    "w:styles": "docDefaults latentStyles style",
    "w:style": "name aliases basedOn next link autoRedefine hidden uiPriority semiHidden unhideWhenUsed "
    "qFormat locked personal personalCompose personalReply rsid pPr rPr tblPr trPr tcPr tblStylePr",
    "w:numbering": "numPicBullet abstractNum num numIdMacAtCleanup",
    "w:num": "abstractNumId lvlOverride",
    "w:lvl": "start numFmt lvlRestart pStyle isLgl suff lvlText lvlPicBulletId legacy lvlJc pPr rPr",
    "w:settings": "writeProtection view zoom removePersonalInformation removeDateAndTime "
    "doNotDisplayPageBoundaries displayBackgroundShape printPostScriptOverText printFractionalCharacterWidth "
    "printFormsData embedTrueTypeFonts embedSystemFonts saveSubsetFonts saveFormsData mirrorMargins "
    "alignBordersAndEdges bordersDoNotSurroundHeader bordersDoNotSurroundFooter gutterAtTop "
    "hideSpellingErrors hideGrammaticalErrors activeWritingStyle proofState formsDesign attachedTemplate "
    "linkStyles stylePaneFormatFilter stylePaneSortMethod documentType mailMerge revisionView trackRevisions "
    "doNotTrackMoves doNotTrackFormatting documentProtection autoFormatOverride styleLockTheme "
    "styleLockQFSet defaultTabStop autoHyphenation consecutiveHyphenLimit hyphenationZone doNotHyphenateCaps "
    "showEnvelope summaryLength clickAndTypeStyle defaultTableStyle evenAndOddHeaders bookFoldRevPrinting "
    "bookFoldPrinting bookFoldPrintingSheets drawingGridHorizontalSpacing drawingGridVerticalSpacing "
    "displayHorizontalDrawingGridEvery displayVerticalDrawingGridEvery doNotUseMarginsForDrawingGridOrigin "
    "drawingGridHorizontalOrigin drawingGridVerticalOrigin doNotShadeFormData noPunctuationKerning "
    "characterSpacingControl printTwoOnOne strictFirstAndLastChars noLineBreaksAfter noLineBreaksBefore "
    "savePreviewPicture doNotValidateAgainstSchema saveInvalidXml ignoreMixedContent "
    "alwaysShowPlaceholderText doNotDemarcateInvalidXml saveXmlDataOnly useXSLTWhenSaving saveThroughXslt "
    "showXMLTags alwaysMergeEmptyNamespace updateFields hdrShapeDefaults footnotePr endnotePr compat "
    "docVars rsids m:mathPr attachedSchema themeFontLang clrSchemeMapping",
    # DrawingML
    "a:p": "pPr r|br|fld|a14:m endParaRPr",
    "a:r a:br": "rPr t",
    "a:fld": "rPr pPr t",
    "a:hlinkClick": "snd extLst",
    "a:rPr a:endParaRPr a:defRPr": f"ln {_FILL} {_EFFECT} highlight uLnTx|uLn uFillTx|uFill latin ea cs sym "
    "hlinkClick hlinkMouseOver rtl extLst",
    f"a:pPr a:defPPr {_LEVELS}": "lnSpc spcBef spcAft buClrTx|buClr buSzTx|buSzPct|buSzPts buFontTx|buFont "
    "buNone|buAutoNum|buChar|buBlip tabLst defRPr extLst",
    "a:lstStyle p:titleStyle p:bodyStyle p:otherStyle": f"defPPr {_LEVELS} extLst",
    "a:txBody p:txBody c:rich c:txPr dgm:t dsp:txBody": "bodyPr lstStyle p",
    "a:bodyPr": "prstTxWarp noAutofit|normAutofit|spAutoFit scene3d sp3d|flatTx extLst",
    "a:spPr p:spPr c:spPr pic:spPr wps:spPr p:grpSpPr": f"xfrm custGeom|prstGeom {_FILL} ln {_EFFECT} "
    "scene3d sp3d extLst",
    "a:xfrm p:xfrm p14:xfrm": "off ext chOff chExt",
    "a:prstGeom": "avLst",
    "a:ln a:lnL a:lnR a:lnT a:lnB": f"{_FILL} prstDash|custDash round|bevel|miter headEnd tailEnd extLst",
    "a:solidFill a:buClr a:highlight": _COLOR,
    "a:effectLst": "blur fillOverlay glow innerShdw outerShdw prstShdw reflection softEdge",
    "a:blipFill p:blipFill pic:blipFill": "blip srcRect tile|stretch",
    "a:blip": "alphaModFix clrChange duotone grayscl biLevel lum extLst",
    "a:cNvPr p:cNvPr wp:docPr pic:cNvPr": "hlinkClick hlinkHover extLst",
    "a:tbl": "tblPr tblGrid tr",
    "a:tblPr": f"{_FILL} {_EFFECT} tableStyle|tableStyleId extLst",
    "a:tr": "tc extLst",
    "a:tc": "txBody tcPr extLst",
    "a:tcPr": f"lnL lnR lnT lnB lnTlToBr lnBlToTr cell3D {_FILL} headers extLst",
    "a:majorFont a:minorFont": "latin ea cs font extLst",
    # PresentationML
    "p:presentation": "sldMasterIdLst notesMasterIdLst handoutMasterIdLst sldIdLst sldSz notesSz smartTags "
    "embeddedFontLst custShowLst photoAlbum custDataLst kinsoku defaultTextStyle modifyVerifier extLst",
    "p:embeddedFont": "font regular bold italic boldItalic",
    "p:sld p:sldLayout p:notes": "cSld clrMapOvr transition timing hf extLst",
    "p:sldMaster": "cSld clrMap sldLayoutIdLst transition timing hf txStyles extLst",
    "p:cSld": "bg spTree custDataLst controls extLst",
    "p:bgPr": f"{_FILL} {_EFFECT} extLst",
    "p:spTree p:grpSp": "nvGrpSpPr grpSpPr sp|grpSp|graphicFrame|cxnSp|pic|contentPart|mc:AlternateContent "
    "extLst",
    "p:sp p:cxnSp p:pic": "nvSpPr|nvCxnSpPr|nvPicPr blipFill spPr style txBody extLst",
    "p:graphicFrame": "nvGraphicFramePr xfrm a:graphic extLst",
    "p:nvPr": "ph a:audioCd|a:wavAudioFile|a:audioFile|a:videoFile|a:quickTimeFile custDataLst extLst",
    "p:cNvSpPr p:cNvPicPr p:cNvGrpSpPr p:cNvGraphicFramePr p:cNvCxnSpPr": "a:spLocks|a:picLocks|a:grpSpLocks|"
    "a:graphicFrameLocks|a:cxnSpLocks a:stCxn a:endCxn a:extLst",
    "p:timing": "tnLst bldLst extLst",
    "p:presentationPr": "htmlPubPr webPr prnPr showPr clrMru extLst",
    "p:showPr": "present|browse|kiosk sldAll|sldRg|custShow penClr extLst",
    "c:trendline": "name spPr trendlineType order period forward backward intercept dispRSqr dispEq "
    "trendlineLbl extLst",
    "p:cTn": "stCondLst endCondLst endSync iterate childTnLst subTnLst",
    # Charts. Each series and plot order is the union of those of all chart types.
    "c:chartSpace": "date1904 lang roundedCorners style clrMapOvr pivotSource protection chart spPr txPr "
    "externalData printSettings userShapes extLst",
    "c:chart": "title autoTitleDeleted pivotFmts view3D floor sideWall backWall plotArea legend plotVisOnly "
    "dispBlanksAs showDLblsOverMax extLst",
    "c:plotArea": f"layout {'|'.join(PLOTS)} valAx|catAx|dateAx|serAx dTable spPr extLst",
    " ".join(f"c:{plot}" for plot in PLOTS): "ofPieType barDir grouping radarStyle scatterStyle wireframe "
    "varyColors ser dLbls dropLines hiLowLines upDownBars marker smooth bubble3D bubbleScale showNegBubbles "
    "sizeRepresents gapWidth gapDepth overlap shape splitType splitPos custSplit secondPieSize serLines "
    "firstSliceAng holeSize bandFmts axId extLst",
    "c:ser": "idx order tx spPr invertIfNegative pictureOptions marker explosion dPt dLbls trendline errBars "
    "cat val xVal yVal smooth shape bubbleSize bubble3D extLst",
    "c:dPt": "idx invertIfNegative marker bubble3D explosion spPr pictureOptions extLst",
    "c:dLbls": f"dLbl delete {_LABEL} showLeaderLines leaderLines extLst",
    "c:dLbl": f"idx delete layout tx {_LABEL} extLst",
    "c:marker": "symbol size spPr extLst",
    "c:title": "tx layout overlay spPr txPr extLst",
    "c:legend": "legendPos legendEntry layout overlay spPr txPr extLst",
    "c:catAx c:dateAx c:valAx c:serAx": f"{_AXIS_HEAD} crossBetween auto lblAlgn lblOffset baseTimeUnit "
    "majorUnit majorTimeUnit minorUnit minorTimeUnit dispUnits tickLblSkip tickMarkSkip noMultiLvlLbl extLst",
    "c:scaling": "logBase orientation max min extLst",
    "c:majorGridlines c:minorGridlines": "spPr",
    "c:dTable": "showHorzBorder showVertBorder showOutline showKeys spPr txPr extLst",
    "c:errBars": "errDir errBarType errValType noEndCap plus minus val spPr extLst",
    "c:numRef c:strRef c:multiLvlStrRef": "f numCache|strCache|multiLvlStrCache extLst",
    "c:numCache c:strCache c:numLit c:strLit": "formatCode ptCount pt extLst",
}
